"""Routes that move the arm, halt it and calibrate it."""

from fastapi import APIRouter

router = APIRouter(prefix="/v1")
