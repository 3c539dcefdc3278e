"""File formats, one file each. None knows what a campaign is."""
