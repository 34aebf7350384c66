- eligible:
  - a
  - b
  - c
  policy: any
  scores:
    a: 9
    b: 10
    c: 8
  values:
    a:
      heat: 50
      queue: 1
    b:
      heat: 40
      queue: 9
    c:
      heat: 70
      queue: 4
- eligible:
  - a
  - b
  policy: all
  scores:
    a: 9
    b: 10
  values:
    a:
      heat: 50
      queue: 1
    b:
      heat: 40
      queue: 9
    c:
      heat: 70
      queue: 4
- eligible:
  - a
  - b
  - c
  policy: equal
  scores:
    a: 9
    b: 8
    c: 10
  values:
    a:
      heat: 50
      queue: 1
    b:
      heat: 40
      queue: 9
    c:
      heat: 70
      queue: 4
- eligible:
  - a
  - b
  - c
  policy: ranking
  scores:
    a: 10
    b: 8
    c: 9
  values:
    a:
      heat: 50
      queue: 1
    b:
      heat: 40
      queue: 9
    c:
      heat: 70
      queue: 4
- eligible:
  - a
  - b
  - c
  policy: filter
  scores: {}
  values:
    a:
      heat: 50
      queue: 1
    b:
      heat: 40
      queue: 9
    c:
      heat: 70
      queue: 4
- eligible:
  - a
  policy: any
  scores:
    a: 10
  values:
    a:
      heat: 80
      queue: 5
    b:
      heat: 80.5
      queue: 4.999
    c:
      faults: 2
      heat: 80.0004
      queue: -1
- eligible:
  - a
  policy: all
  scores:
    a: 10
  values:
    a:
      heat: 80
      queue: 5
    b:
      heat: 80.5
      queue: 4.999
    c:
      faults: 2
      heat: 80.0004
      queue: -1
- eligible:
  - a
  - b
  policy: equal
  scores:
    a: 9
    b: 10
  values:
    a:
      heat: 80
      queue: 5
    b:
      heat: 80.5
      queue: 4.999
    c:
      faults: 2
      heat: 80.0004
      queue: -1
- eligible:
  - a
  - b
  - c
  policy: ranking
  scores:
    a: 8
    b: 9
    c: 10
  values:
    a:
      heat: 80
      queue: 5
    b:
      heat: 80.5
      queue: 4.999
    c:
      faults: 2
      heat: 80.0004
      queue: -1
- eligible:
  - a
  - b
  policy: filter
  scores: {}
  values:
    a:
      heat: 80
      queue: 5
    b:
      heat: 80.5
      queue: 4.999
    c:
      faults: 2
      heat: 80.0004
      queue: -1
- eligible:
  - a
  policy: any
  scores:
    a: 10
  values:
    a:
      heat: 61
    b:
      faults: 2.5
      queue: 3
    c:
      heat: 1500000
      queue: 0
- eligible:
  - a
  - b
  policy: all
  scores:
    b: 10
  values:
    a:
      heat: 61
    b:
      faults: 2.5
      queue: 3
    c:
      heat: 1500000
      queue: 0
- eligible:
  - a
  - b
  - c
  policy: equal
  scores:
    a: 9
    c: 10
  values:
    a:
      heat: 61
    b:
      faults: 2.5
      queue: 3
    c:
      heat: 1500000
      queue: 0
- eligible:
  - a
  - b
  - c
  policy: ranking
  scores:
    b: 9
    c: 10
  values:
    a:
      heat: 61
    b:
      faults: 2.5
      queue: 3
    c:
      heat: 1500000
      queue: 0
- eligible:
  - a
  - b
  - c
  policy: filter
  scores: {}
  values:
    a:
      heat: 61
    b:
      faults: 2.5
      queue: 3
    c:
      heat: 1500000
      queue: 0
- eligible: []
  policy: any
  scores: {}
  values:
    a:
      heat: 81
      queue: 1
    b:
      heat: 82
      queue: 2
    c:
      heat: 83
      queue: 3
- eligible: []
  policy: all
  scores: {}
  values:
    a:
      heat: 81
      queue: 1
    b:
      heat: 82
      queue: 2
    c:
      heat: 83
      queue: 3
- eligible:
  - a
  - b
  - c
  policy: equal
  scores:
    a: 8
    b: 9
    c: 10
  values:
    a:
      heat: 81
      queue: 1
    b:
      heat: 82
      queue: 2
    c:
      heat: 83
      queue: 3
- eligible:
  - a
  - b
  - c
  policy: ranking
  scores:
    a: 10
    b: 9
    c: 8
  values:
    a:
      heat: 81
      queue: 1
    b:
      heat: 82
      queue: 2
    c:
      heat: 83
      queue: 3
- eligible:
  - a
  - b
  - c
  policy: filter
  scores: {}
  values:
    a:
      heat: 81
      queue: 1
    b:
      heat: 82
      queue: 2
    c:
      heat: 83
      queue: 3
