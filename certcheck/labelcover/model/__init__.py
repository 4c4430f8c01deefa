"""Label Cover instances, and the samples that the reductions of Diakonikolas, Kane and Manurangsi make."""
