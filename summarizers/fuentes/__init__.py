"""The systems that chapter 6 of Fuentes (2008) builds or compares, for news and a query."""
