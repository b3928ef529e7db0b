"""Results as people read them: terminal, pages and spreadsheets."""
