"""How does each group fare, and how far is it from the reference?"""
