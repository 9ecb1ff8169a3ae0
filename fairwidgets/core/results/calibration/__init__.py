"""Does a score mean what it says, and the same for everyone?"""
