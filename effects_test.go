package astgate_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

func TestEffectsAndTheirTargets(t *testing.T) {
	assertEffects(t, map[string]string{
		"import os, shutil; shutil.rmtree(os.path.expanduser('~'))":                                      "delete ~",
		"import os\ndef drop(name): os.remove(os.path.join('build', f'{name}.o'))":                       "delete build/*.o",
		"def save(path): open(path, 'w')\nsave('a'); save('b')":                                          "write a, write b",
		"from pathlib import Path; (Path('a') / 'b').open('a').write(Path('c').suffix)":                  "write a/b",
		"def load(path, mode): return open(path, mode)":                                                  "read, write",
		"import os; list(map(os.remove, ['a']))":                                                         "delete a",
		"from os import environ as e; e['A'] = e.get('B')":                                               "environment A, environment B",
		"import subprocess, sys; subprocess.run([sys.executable, '-m', 'pip', 'install', 'rich'])":       "process python -m pip install rich, install rich",
		"import subprocess; subprocess.run('rm a', shell=True)":                                          "process rm a, delete a",
		"import socket; socket.socket().bind(('', 80))":                                                  "listen 0.0.0.0",
		"from urllib.request import urlopen; urlopen(f'https://x.org/{a}'); urlopen('file:///b')":        "network x.org, read /b",
		"import sqlalchemy; sqlalchemy.create_engine('mysql://ann:Plum-9041@db/shop')":                   "database mysql://ann:*@db/shop",
		"import sqlite3; sqlite3.connect('user=ann password=Plum-9041 host=db')":                         "database user=ann password=* host=db",
		"import importlib; importlib.import_module('os').rmdir('a'); importlib.import_module(n)":         "delete a, code",
		"import io, json, os, sys; json.dump(os.path.exists('a'), sys.stdout); json.load(io.StringIO())": "",
	})
}

func TestEffectsOfThirdPartyLibraries(t *testing.T) {
	assertEffects(t, map[string]string{
		"import numpy as np; np.savez('a', np.loadtxt('https://x.org/b'))":                "write a, network x.org",
		"import pandas as pd; pd.read_json(p).groupby('a').sum().to_string()":             "read",
		"import pandas as pd; w = pd.ExcelWriter('a.xlsx'); df.to_excel(w)":               "write a.xlsx",
		"import pandas as pd; df.query('a > 1'); df.query(input())":                       "code",
		"from skimage import data, io; io.imsave('a.png', data.coins()); data.eagle()":    "write a.png, network",
		"from sklearn import datasets as d; d.load_iris(); d.fetch_openml('a')":           "network",
		"import cv2; cv2.VideoCapture(0); cv2.VideoCapture('rtsp://cam/1')":               "network cam",
		"import cv2; cv2.CascadeClassifier(cv2.data.haarcascades + 'haarcascade_a.xml')":  "",
		"import io, PIL.Image as I; I.open('a.png').rotate(9).save(io.BytesIO(), 'PNG')":  "read a.png",
		"def keep(image): image.save('a.png')":                                            "write a.png",
		"import h5py, zarr; h5py.File('a'); h5py.File('b', 'w'); zarr.open('c', 'r')":     "read a, write b, read c",
		"from torchvision import models as m; m.resnet18(); m.resnet50(weights='A')":      "network",
		"import tensorflow as tf; tf.keras.applications.VGG16(weights=None).save('a')":    "write a",
		"from tensorflow.keras.datasets import mnist; mnist.load_data()":                  "network",
		"import datasets as d; d.load_dataset('csv', data_files='a'); d.load_dataset(n)":  "read a, network",
		"import docx; d = docx.Document(); d.add_picture('a.png'); d.save('b.docx')":      "read a.png, write b.docx",
		"import PyPDF2; PyPDF2.PdfReader(open('a.pdf', 'rb'))":                            "read a.pdf",
		"from pydub import AudioSegment as A; A.from_file('a.wav').export('b', 'mp3')":    "read a.wav, write b, process ffmpeg",
		"from PyQt5.QtGui import QPixmap; QPixmap(8, 8); QPixmap(':/a'); QPixmap('b')":    "read b",
		"from selenium import webdriver; webdriver.Firefox().get('https://x.org/a')":      "process, network x.org",
		"import boto3; s3 = boto3.client('s3'); s3.get_paginator('a'); s3.list_buckets()": "network",
		"import boto3; boto3.resource('s3').Bucket('b').download_file('k', 'a')":          "network, write a",
		"import paramiko; paramiko.SSHClient().open_sftp().remove('a')":                   "network, network",
		"import dotenv; dotenv.load_dotenv()":                                             "environment, read .env",
		"import aiofiles.os; aiofiles.open('a', 'w'); aiofiles.os.remove('b')":            "write a, delete b",
		"import typer\ndef main(notes: typer.FileTextWrite): pass":                        "write",
		"import bs4, lxml.html; bs4.BeautifulSoup(t).find('a'); lxml.html.fromstring(t)":  "",
	})
}

func TestEffectsThroughAnotherLibrarysImports(t *testing.T) {
	assertEffects(t, map[string]string{
		"import tempfile; tempfile._shutil.rmtree('a')":                               "delete a",
		"from zipfile import shutil as s; s.rmtree('a')":                              "delete a",
		"import requests; requests.utils.os.remove('a')":                              "delete a",
		"import xml.sax.saxutils as u; u.urllib.request.urlopen('https://x.org')":     "network x.org",
		"import pandas as pd; pd.io.common.os.environ['A']":                           "environment A",
		"import seaborn as sns; sns.utils.pd.read_csv('a')":                           "read a",
		"from azure.keyvault.secrets import SecretClient as C; C(u, c).get_secret(n)": "network",
		"import scipy.signal, numpy; scipy.signal.welch(numpy.random.random(9))":      "",
	})
}

func TestTargetsOfAListingsEntries(t *testing.T) {
	assertEffects(t, map[string]string{
		"import glob, os\nfor f in sorted(glob.glob('a/**/?.o')): os.remove(f)":         "read a/**/?.o, delete a/*.o",
		"from pathlib import Path\nfor f in Path('a').glob('b/*.o'): f.unlink()":        "read a, delete a/b/*.o",
		"from pathlib import Path\n[f.unlink() for f in Path('a').rglob('b.o')]":        "delete a/*b.o, read a",
		"import os\nfor e in os.scandir('a'): os.remove(e.path); open(e.name)":          "read a, delete a/*, read",
		"import os\nfor top, _, names in os.walk('a'): os.remove(os.path.join(top, n))": "read a, delete a/*",
		"import os\nfor name in os.listdir('a'): os.remove(name)":                       "read a, delete",
		"import glob, os\nfor f in glob.glob('a/*') if b else c: os.remove(f)":          "read a/*, delete a/*, delete",
		"from pathlib import Path; Path('a.txt').with_suffix('.bak').touch()":           "write *.bak",
	})
}

func TestEffectsOfObjectsOfUnknownType(t *testing.T) {
	assertEffects(t, map[string]string{
		"def keep(root): (root / 'a').open('w')":                                    "write */a",
		"def load(path, root): path.open(); (root / 'a').open(encoding='utf-8')":    "read, read */a",
		"def find(folder): folder.glob('*.py')":                                     "read",
		"def move(path, text): path.rename('a'); text.replace('a', 'b')":            "write a, write",
		"def fetch(session, cache): session.get('https://x.org/a'); cache.get(url)": "network x.org",
		"def stop(proc, pool): proc.terminate(); pool.terminate()":                  "process",
		"def enter(door, session): door.open(); session.get('user')":                "",
	})
}

func TestEffectsUnderTheModuleThatDefinesAName(t *testing.T) {
	assertEffects(t, map[string]string{
		"from click.termui import launch; launch('a')":                     "process",
		"from huggingface_hub.hf_api import HfApi; HfApi().list_models()":  "network",
		"from polars.io.csv.functions import read_csv; read_csv('a')":      "read a",
		"from urllib3 import poolmanager as p; p.PoolManager().request(m)": "network",
		"from torchvision.io.image import read_image; read_image('a')":     "read a",
	})
}

func TestEffectsOfAnArgumentThatAStarMayHold(t *testing.T) {
	assertEffects(t, map[string]string{
		"def keep(df, options): df.to_csv(**options)":                                      "write",
		"def keep(df, rest): df.to_csv(*rest)":                                             "write",
		"import PIL.Image\ndef keep(image, **options): image.save(**options)":              "write",
		"import numpy\ndef load(options): numpy.load('a', **options)":                      "read a, code",
		"import numpy\ndef load(options): numpy.load('a', allow_pickle=False, **options)":  "read a",
		"import ssl; o = {'purpose': 1}; ssl.create_default_context(**o)":                  "",
		"import ssl; o = {'purpose': 1}; o['cafile'] = f; ssl.create_default_context(**o)": "read",
		"import ssl; o = {'purpose': 1}; o.update(more); ssl.create_default_context(**o)":  "read",
		"import boto3\ndef show(report, options): report.show(**options)":                  "",
	})
}

func TestEffectsGuessedFromWhatIsImported(t *testing.T) {
	assertEffects(t, map[string]string{
		"import requests\ndef ask(s, d): s.post('https://x.org/a'); d.get('a')":            "network x.org",
		"import pandas\ndef show(df): df.to_csv(index=False), df.to_json(None, **options)": "",
		"import pandas\ndef keep(df): df.to_csv('s3://b/a')":                               "write s3://b/a, network",
		"import discord\ndef drop(m, entry): m.delete(); entry.delete(0, 'end')":           "network",
		"import azure.identity, turtle; turtle.Turtle().begin_fill()":                      "",
		"import paramiko\ndef start(workers): workers.apply_async(print)":                  "",
		"import django.db, pathlib; pathlib.Path('a').exists(); Post.posts.all()":          "database",
		"import django.template as t; register = t.Library(); register.filter(f)":          "",
		"from plotnine import ggplot, geom_bar; (ggplot(d) + geom_bar()).save()":           "write",
	})
}

// assertEffects takes programs, each with its effects and their targets.
func assertEffects(t *testing.T, programs map[string]string) {
	t.Helper()
	for code, want := range programs {
		result := astgate.Check(code, astgate.Policy{Effects: true})
		require.Nil(t, result.Error, code)
		var found []string
		for _, effect := range result.Effects {
			found = append(found, strings.TrimSpace(effect.Kind+" "+effect.Target))
		}
		assert.Equal(t, want, strings.Join(found, ", "), code)
		assert.Empty(t, result.Uncatalogued, code)
	}
}
