"""From a side's tokens to the tree that the kernel reads.

The strict reader refuses what could be read in two ways. This one takes the usual reading and says
so. What the kernel has no term for becomes an unknown, so that a proof holds whatever that is.
"""
