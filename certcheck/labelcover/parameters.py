"""The JSON keys of a case, as attributes of the results that are about one."""

from fractions import Fraction

from certcheck.labelcover.model.case import Case


class CaseParameters:
    def _case(self) -> Case:
        raise NotImplementedError

    @property
    def gamma(self) -> Fraction:
        return self._case().gamma

    @property
    def delta(self) -> Fraction:
        return self._case().delta

    @property
    def ell(self) -> int:
        return self._case().ell

    @property
    def q(self) -> Fraction:
        return self._case().q
