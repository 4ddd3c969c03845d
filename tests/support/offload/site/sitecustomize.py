"""Makes the tests' device a GPU of any Python process that loads llama.cpp, as CUDA's are."""

import ctypes
import os
import sys
from importlib.machinery import PathFinder


class AfterLlama:
    @staticmethod
    def find_spec(name, path, target=None):
        if name != "llama_cpp.llama_cpp" or os.environ.get("CUDA_VISIBLE_DEVICES") == "":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_register(module):
            load(module)
            add = ctypes.CDLL(os.environ["TEST_DEVICE_LIBRARY"]).ggml_backend_rpc_add_server
            add.restype = ctypes.c_void_p
            for address in os.environ["TEST_DEVICE_ADDRESS"].split():
                module._lib.ggml_backend_register(ctypes.c_void_p(add(address.encode())))

        spec.loader.exec_module = load_and_register
        return spec


sys.meta_path.insert(0, AfterLlama)
