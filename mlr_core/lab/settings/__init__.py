"""Every setting, declared once, and links that hold them."""
