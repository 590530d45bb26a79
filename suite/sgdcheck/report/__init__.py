"""The report: a pure function of the results."""
