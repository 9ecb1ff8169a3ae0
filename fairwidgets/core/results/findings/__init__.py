"""Which gaps stand out from chance, among all that could be looked at?"""
