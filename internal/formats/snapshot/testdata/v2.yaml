sightglass: snapshot
version: 2
server: hotel
protocol: "2025-11-25"
calls:
  - tool: book
    result:
      structuredContent:
        checkIn: "2027-06-01T14:00:00Z"
        day: <<time now as YYYY-MM-DD or 2026-03-14>>
        expires: <<time now+1h as YYYY-MM-DDThh:mm:ssZ>>
        folder: <<temp /job-######>>
        id: <<uuid 1>>
        savedAt: <<number now as milliseconds>>
        took: <<elapsed measured>>
