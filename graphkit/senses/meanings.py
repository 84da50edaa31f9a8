from typing import Any


def meanings_of(store: Any, source: str, links: list[dict]) -> dict[str, Any]:
    return {"polysemy": "", "meanings": []}
