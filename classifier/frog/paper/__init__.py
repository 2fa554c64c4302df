"""The method of Xie et al. (2016): acoustic events, their descriptors, and MIML learners."""
