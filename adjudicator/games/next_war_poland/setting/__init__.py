"""The maps, the scenario's terms, the weather and the initiative."""
