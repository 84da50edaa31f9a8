"""Links from source words into the inventory, each with its confidence and its evidence."""
