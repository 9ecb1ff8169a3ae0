"""How does a gap move from period to period, and has it changed?"""
