"""Pictures and clips: checked, stripped of metadata, stored and served."""
