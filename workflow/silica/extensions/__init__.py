"""Our audits beyond the papers: their measures and verdicts."""
