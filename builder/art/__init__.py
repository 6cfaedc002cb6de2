"""Drawing: maps and counters as SVG, shared by the print kit, the module and the reports."""
