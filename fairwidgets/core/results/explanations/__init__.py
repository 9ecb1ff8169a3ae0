"""Could something other than the group account for a gap?"""
