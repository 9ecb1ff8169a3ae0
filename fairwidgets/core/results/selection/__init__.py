"""Who gets the favourable decision, as the rules on adverse impact ask it?"""
