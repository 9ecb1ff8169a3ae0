"""A funnel in words."""
