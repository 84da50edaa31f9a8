import os, json

K = json.loads(os.environ.get("KNOBS", "{}"))
k = K.get
