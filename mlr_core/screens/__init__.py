"""What each page shows a visitor, as a value. The hosts in `ui/` and `site/` only draw it."""
