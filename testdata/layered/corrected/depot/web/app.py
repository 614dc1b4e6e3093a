from fastapi import APIRouter, Request

from depot.application.ports import Parcels

router = APIRouter()


def parcels_of(request: Request) -> Parcels:
    return request.app.state.parcels


@router.get("/health")
def health() -> str:
    return "ok"
