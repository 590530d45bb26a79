"""Vectors and matrices of any dimension: notation, explicit instances and normal forms."""
