"""What a function does beyond a cut, with explicit constants: the tails of series and integrals."""
