"""Real omp in a sandbox, with the scripted model. It is driven as pi is."""

import functools
import json
import subprocess

from rigs import toolchain
from rigs.pi import Pi

_LIST_PROVIDERS = """
import {getBundledProviders, PROVIDER_DESCRIPTORS} from "@oh-my-pi/pi-catalog";
console.log(JSON.stringify([...getBundledProviders(), ...PROVIDER_DESCRIPTORS.map(p => p.providerId)]));
"""


@functools.cache
def providers():
    """Every provider that omp knows. Unless they are off, it looks for local servers and a model catalog."""
    command = [toolchain.bun(), "--no-install", "-e", _LIST_PROVIDERS]
    known = json.loads(subprocess.check_output(command, cwd=toolchain.modules("omp").parent))
    return sorted({*known, "ollama", "llama.cpp", "lm-studio"})


class Omp(Pi):
    def configure(self):
        self.env |= {"PI_NO_TITLE": "1", "OMP_SKIP_SETUP": "1", "AWS_EC2_METADATA_DISABLED": "true"}
        self.env["PATH"] += f":{toolchain.bun().parent}"
        settings = {
            "modelRoles": {"default": f"mock/{self.READY}"},
            "startup": {"checkUpdate": False, "setupWizard": False, "quiet": True},
            "marketplace": {"autoUpdate": "off"},
            "dev": {"autoqa": False},
            "disabledProviders": providers(),
        }
        # JSON is YAML.
        self.write(".omp/agent/models.yml", self.provider())
        self.write(".omp/agent/config.yml", json.dumps(settings))
        return toolchain.omp()
