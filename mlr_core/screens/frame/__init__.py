"""What surrounds every page: the toolbar, and the banners above the body."""
