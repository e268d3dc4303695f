// The part of proto/puzzled/v1 that the viewer uses, as protobuf JSON. An empty
// list is left out of a message, and so every list that can be empty is optional.
declare namespace Api {
  type Status = `SEARCH_STATUS_${"OPTIMAL" | "FEASIBLE" | "INFEASIBLE" | "UNDECIDED"}`;
  type StopReason = `STOP_REASON_${"TIME_LIMIT" | "MEMORY_LIMIT" | "MADE_ROOM" | "DRAINING"}`;
  type Position = { row: number; col: number };

  type Puzzle = {
    name: string;
    title: string;
    origin: string;
    serviceLimits: string;
    maxSize: number;
    example: string;
    styles: string[];
  };
  /** Exactly one of these is set: that of the puzzle that was asked for. */
  type Case = {
    darts: { game: string };
    sheep: { n?: string; bigN?: string };
    pancakes: { stack: string };
    walls: { rows: string[]; maxBreaks: number };
    pinball: { board: Board };
  };

  type Throw = { text: string; number: number; power: number; base: number; multipliers?: number[]; points: number };
  type SheepStep = { multiple: number; number: string; newDigits?: string };

  type Legend = Record<"wall" | "open" | "solid" | "floor" | "format" | "layer" | "lines" | "margin", string> & {
    fileName: string;
    fillBelow: number;
    keepBorder: boolean;
    diagonal: boolean;
  };
  type Judgement = {
    verdict: string;
    message: string;
    caseCount: number;
    caseNumber?: number;
    wrongCases?: number[];
    likelyCause?: string;
    workingText?: string;
    leftOut?: string[];
  };

  type Board = { rows: string[]; launch: string };
  type Ball = Position & { id: number; heading: string };
  type Collision = Position & { ballIds: number[] };
  type Fate = Position & { id: number; fate: "FATE_ESCAPED" | "FATE_DESTROYED"; tick: number };
  type Totals = { escaped: number; destroyed: number };
  type Frame = Totals & { tick: number; balls?: Ball[]; collisions?: Collision[]; escapes?: Ball[] };
  type Summary = Totals & { fates?: Fate[] };
  type Header = { board: Board; givenRows?: string[]; status: Status; upperBound: number; lastTick: number };
  type Schedule = {
    tickInterval: string;
    startTime: string;
    serverTime: string;
    loop: boolean;
    roundDuration?: string;
  };
  type SharedHeader = Header & Schedule & { claimedBound?: number };
  type GameEvent<H> = { header?: H; frame?: Frame; summary?: Summary };

  /** Each method's request and reply. */
  type Methods = {
    "JudgeService/ListPuzzles": [object, { puzzles: Puzzle[] }];
    "JudgeService/GetPuzzle": [{ puzzle: string; language: string }, { language: string; statement: string }];
    "JudgeService/SolveText": [
      { puzzle: string; text: string; timeLimit?: string },
      { output?: string; proven: boolean; notes?: string[] },
    ];
    "JudgeService/CheckOutput": [{ puzzle: string; input: string; output: string }, Judgement];
    "JudgeService/ParseText": [{ puzzle: string; text: string }, { cases: Case[]; notes?: string[] }];
    "JudgeService/GenerateInput": [{ puzzle: string; seed: number; style: string }, { text: string }];
    "DartsService/ScoreDarts": [Case["darts"] & { explain: true }, { score: number; throws: Throw[] }];
    "SheepService/CountSheep": [Case["sheep"] & { explain: true }, { lastNumber?: string; steps?: SheepStep[] }];
    "PancakesService/FlipPancakes": [Case["pancakes"] & { explain: boolean }, { flipCount: number; flips?: number[] }];
    "WallsService/ConnectRegions": [
      Case["walls"] & { diagonal: boolean; explain: true },
      { regionCount: number; regions: { ids: number[] }[] },
    ];
    "WallsService/SearchWalls": [
      { rows: string[]; diagonal: boolean; maxBreaks?: number; timeLimit: string },
      { status: Status; breakCount?: number; lowerBound: number; breaks?: Position[]; stopReason?: StopReason },
    ];
    "WallsService/EditMap": [
      Legend & { text: string; dig: Position[]; fill: Position[]; explain: boolean; gzip: boolean },
      { gzipText?: string; rows?: string[]; parts?: string[]; filledCount: number; notes?: string[] },
    ];
    "PinballService/SearchPinball": [
      { board: Board; timeLimit: string },
      { status: Status; escaped: number; upperBound: number; board: Board; stopReason?: StopReason },
    ];
    "PinballService/SimulatePinball": [{ board: Board; fromTick: number }, GameEvent<Header>];
    "PinballService/SharePinball": [
      { board: Board; playedRows: string[]; tickInterval: string; loop: boolean; timeLimit: string },
      { token: string },
    ];
    "PinballService/WatchPinball": [{ token: string }, GameEvent<SharedHeader>];
  };
  type Request<M extends keyof Methods> = Methods[M][0];
  type Reply<M extends keyof Methods> = Methods[M][1];

  /** A failure, as the Connect protocol writes it. `debug` is a detail in JSON. */
  type Failure = { code: string; message?: string; details?: { debug?: Detail }[] };
  /** The fields of ErrorInfo, BadRequest and RetryInfo, no two of which share a name. */
  type Detail = {
    reason?: string;
    metadata?: { line?: string; column?: string };
    fieldViolations?: { field: string; description: string }[];
    retryDelay?: string;
  };
}
