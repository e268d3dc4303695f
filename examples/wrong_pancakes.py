"""A solution with one slip, for `puzzle stress` to find."""
for case in range(1, int(input()) + 1):
    stack = input()
    flips = stack.count("+-") + stack.count("-+")
    if stack[0] == "-":
        flips += 1
    print(f"Case #{case}: {flips}")
