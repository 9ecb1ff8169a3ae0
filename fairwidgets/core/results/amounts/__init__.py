"""What were people given, and does a score mean the same amount for everyone?"""
