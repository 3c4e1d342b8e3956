@echo off
rem Double-click to pick a cleaned session and restore it, or drop logs on this file. It needs Node.js on the PATH.
node "%~dp0dsh-stream-guard.js" undo %*
set code=%errorlevel%
if %code%==9009 echo Install Node.js 22.19 or later: https://nodejs.org
pause
exit /b %code%
