import subprocess
from openai import OpenAI

client = OpenAI()
while True:
    with open("notes.txt") as notes:
        task = notes.read()
    script = client.responses.create(model="gpt-4o", input=task).output_text
    subprocess.run(["python", "-c", script], timeout=30)
    with open("notes.txt", "a") as notes:
        notes.write(script)
