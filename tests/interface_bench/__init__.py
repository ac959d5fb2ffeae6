"""Times every feature through each interface that offers it, and ranks the worst gaps.

A job is a list of Requests, stated once in jobs/ on the maps of maps.py. Each interface of
interfaces.py executes that list, and all must give the same answers. To add a job, add a `yield`.
"""
