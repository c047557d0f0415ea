"""What a link cannot hold, as text for the browser to keep: some with its tab, and some for good."""
