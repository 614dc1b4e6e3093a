from fastapi import HTTPException, Request

from depot.application.insurance import insure
from depot.web.app import parcels_of, router


@router.post("/parcels/{code}/cover")
def cover(request: Request, code: str, euros: int) -> int:
    if euros > 5000:
        raise HTTPException(422, "too much cover")
    return insure(parcels_of(request), code, euros)
