"""`python -m graphkit`."""

from graphkit.commands import main

main()
