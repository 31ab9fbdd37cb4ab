"""Text in an address. By hand, because urllib would have to be shipped to the browser."""


def escaped(text: str, keep: str = "") -> str:
    plain = f"-._~{keep}".encode()
    return "".join(
        chr(byte) if bytes([byte]).isalnum() or byte in plain else f"%{byte:02X}"
        for byte in text.encode(errors="replace")
    )
