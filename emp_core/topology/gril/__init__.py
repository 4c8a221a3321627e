"""GRIL: worms, their generalized ranks, the landscapes and their gradients."""
