"""What would another cutoff, or another model, change?"""
