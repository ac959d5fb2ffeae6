"""An asyncio client of Gridwalk servers. Start at `Client`.

`pb` holds the generated messages and enums, whose schema documents every field.
"""

import gridwalk.v1.gridwalk_pb2 as pb

from ._client import Client
from ._errors import GridwalkError, SceneLostError
from ._orders import FLOOR, LOW, WALL, Orders
from ._queries import Queries
from ._results import FoundAgents, Hits, Paths, Points, TickResult, Verdicts, Views
from ._scene import Scene
from ._settings import Listener

__all__ = ["Client", "FLOOR", "FoundAgents", "GridwalkError", "Hits", "LOW", "Listener", "Orders",
           "Paths", "Points", "Queries", "Scene", "SceneLostError", "TickResult", "Verdicts",
           "Views", "WALL", "pb"]
