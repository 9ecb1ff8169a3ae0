"""How each group narrows from stage to stage, or from tier to tier."""
