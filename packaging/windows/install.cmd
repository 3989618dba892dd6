@echo off
rem Enters the app in this user's Start menu, and lets it open .kldgui files. It needs no administrator.
rem The app stays in this folder. "install.cmd --remove" takes the entries away again.
setlocal
set "PROGRAM=%~dp0kldgui-window.exe"
set "SHORTCUT=%APPDATA%\Microsoft\Windows\Start Menu\Programs\kldgui.lnk"
set "CLASSES=HKCU\Software\Classes"
if "%~1"=="--remove" goto remove

rem reg needs quotes inside the command, and cmd would then take the path for unquoted text.
setlocal EnableDelayedExpansion
reg add "%CLASSES%\kldgui.project\shell\open\command" /ve /d "\"!PROGRAM!\" \"%%1\"" /f >nul || goto failed
endlocal
reg add "%CLASSES%\kldgui.project\DefaultIcon" /ve /d "%PROGRAM%,0" /f >nul || goto failed
reg add "%CLASSES%\kldgui.project" /ve /d "kldgui project" /f >nul || goto failed
reg add "%CLASSES%\.kldgui" /ve /d "kldgui.project" /f >nul || goto failed
powershell -NoProfile -Command "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:SHORTCUT); $link.TargetPath = $env:PROGRAM; $link.Save()" || goto failed
echo kldgui is in your Start menu. If you move this folder, run install.cmd again.
pause
exit /b 0

:remove
reg delete "%CLASSES%\.kldgui" /f >nul 2>&1
reg delete "%CLASSES%\kldgui.project" /f >nul 2>&1
del "%SHORTCUT%" 2>nul
echo kldgui is out of your Start menu. Your projects are untouched, and you can delete this folder.
exit /b 0

:failed
echo Windows did not allow the entries to be made. You can still start kldgui-window.exe from this folder.
pause
exit /b 1
