"""What the player shows: one builder for each kind of board."""
