"""The keys of a model file, and the values that each may take."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from annotated_types import Ge, Gt, Le, Len
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StrictStr

from sgdnumerics.models import Gain, NoiseLaw

LARGEST_DIMENSION = 200
MOST_FEATURES = 16
MOST_COMPONENTS = 16
_MOST_DIGITS = 60
_EXPONENTS = range(-324, 101)


def _number(value: Any) -> Fraction:
    """A TOML number, or text such as "2/3"."""
    parts = value.split("/", 1) if isinstance(value, str) else [value]
    try:
        if isinstance(value, bool) or not isinstance(value, int | Decimal | str):
            raise ArithmeticError
        numerator, denominator = map(_bounded, map(Decimal, [*parts, 1][:2]))
        return numerator / denominator
    except ArithmeticError:
        shown = f"a {type(value).__name__}" if isinstance(value, list | dict) else repr(value)[:40]
        raise ValueError(f'must be a number such as 0.5 or "2/3", not {shown}') from None


def _bounded(number: Decimal) -> Fraction:
    if not number.is_finite():
        raise ValueError(f"must be finite, not {number}")
    if not number:
        return Fraction(0)
    if number.adjusted() not in _EXPONENTS or len(number.as_tuple().digits) > _MOST_DIGITS:
        raise ValueError(f"must have at most {_MOST_DIGITS} digits and a size from 1e-324 to 1e100")
    return Fraction(number)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _square(rows: list[list[Fraction]]) -> list[list[Fraction]]:
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows):
            raise ValueError(
                f"must be a square list of rows, but it has {len(rows)} and the length of "
                f"row {number} is {len(row)}"
            )
    return rows


Number = Annotated[Fraction, BeforeValidator(_number)]
Vector = Annotated[list[Number], Len(1, LARGEST_DIMENSION), BeforeValidator(_listed)]
Matrix = Annotated[
    list[Vector], Len(1, LARGEST_DIMENSION), BeforeValidator(_listed), AfterValidator(_square)
]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class StepTable(Table):
    scale: Annotated[Number, Gt(0)]
    alpha: Annotated[Number, Ge(0), Le(10)]
    offset: Annotated[Number, Gt(-1)] = Fraction(0)


class HistoryTable(Table):
    gain: Gain
    c: Annotated[Number, Gt(0)] | None = None
    a: Annotated[Number, Gt(0)] | None = None
    rho: Annotated[Number, Ge(0), Le(10)] | None = None


class LatentTable(Table):
    mean: Number = Fraction(0)
    sd: Annotated[Number, Ge(0)]
    weight: Annotated[Number, Gt(0)] = Fraction(1)


class HistoricalFile(Table):
    H: Matrix
    S: Matrix
    Q: Matrix | None = None
    C0: Matrix | None = None
    theta: Vector | None = None
    start: Vector | None = None
    noise: NoiseLaw = "gaussian"
    step: StepTable
    history: HistoryTable | None = None


class RegressionFile(Table):
    features: Annotated[list[StrictStr], Len(1, MOST_FEATURES)]
    theta: Vector
    start: Vector | None = None
    measurement_sd: Annotated[Number, Ge(0)]
    response_sd: Annotated[Number, Ge(0)]
    noise: NoiseLaw = "gaussian"
    latent: Annotated[list[LatentTable], Len(1, MOST_COMPONENTS), BeforeValidator(_listed)]
    step: StepTable


TABLES: dict[str, type[Table]] = {"step": StepTable, "history": HistoryTable, "latent": LatentTable}
GAIN_KEYS = {"none": (), "running": (), "recursive": ("c",), "polynomial": ("a", "rho")}
