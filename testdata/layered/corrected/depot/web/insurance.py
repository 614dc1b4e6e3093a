from fastapi import HTTPException, Request

from depot.application.insurance import UnknownParcel, insure
from depot.domain.parcel import TooMuchCover
from depot.web.app import parcels_of, router


@router.post("/parcels/{code}/cover")
def cover(request: Request, code: str, euros: int) -> int:
    try:
        return insure(parcels_of(request), code, euros)
    except UnknownParcel as error:
        raise HTTPException(404, "no such parcel") from error
    except TooMuchCover as error:
        raise HTTPException(422, "too much cover") from error
