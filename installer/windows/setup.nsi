; The per-user installer: it needs no administrator. installer/build.py defines VERSION, PROGRAM (the built
; folder), ICON and SETUP (the file to make). /S installs silently, and /D=FOLDER says where.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\BearingLab"
!define MODEL_KEY "Software\Classes\BearingLab.Model"

Name "BearingLab"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\BearingLab"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "BearingLab ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "BearingLab"
VIAddVersionKey FileDescription "BearingLab setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\BearingLab.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "BearingLab will be removed. Your models, history and settings stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing, and would be left half replaced.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "BearingLab is running. Close it, then retry." \
            /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

; By name, never the whole folder: the user may have saved work in it.
!macro RemoveProgram
    !insertmacro WaitUntilClosed BearingLab.exe
    !insertmacro WaitUntilClosed bearinglab.com
    ${If} ${FileExists} "$INSTDIR\BearingLab.exe"
        RMDir /r "$INSTDIR\_internal"
        Delete "$INSTDIR\BearingLab.exe"
        Delete "$INSTDIR\bearinglab.com"
        Delete "$INSTDIR\LICENSE.txt"
        Delete "$INSTDIR\Third-party licences.txt"
    ${EndIf}
!macroend

; Keeps the Install button off for a folder that holds another program's files of the same name.
Function .onVerifyInstDir
    ${If} ${FileExists} "$INSTDIR\_internal\*.*"
    ${AndIfNot} ${FileExists} "$INSTDIR\BearingLab.exe"
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${PROGRAM}\*.*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\BearingLab.lnk" "$INSTDIR\BearingLab.exe"

    WriteRegStr HKCU "Software\Classes\.blmodel" "" "BearingLab.Model"
    WriteRegStr HKCU "${MODEL_KEY}" "" "BearingLab model"
    WriteRegStr HKCU "${MODEL_KEY}\DefaultIcon" "" "$INSTDIR\BearingLab.exe,0"
    WriteRegStr HKCU "${MODEL_KEY}\shell\open\command" "" '"$INSTDIR\BearingLab.exe" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "BearingLab"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\BearingLab.exe,0"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; The user's data is in $LOCALAPPDATA\BearingLab and stays, all but the compiled kernels.
Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    RMDir /r "$LOCALAPPDATA\BearingLab\Cache"
    Delete "$SMPROGRAMS\BearingLab.lnk"
    DeleteRegKey HKCU "Software\Classes\.blmodel"
    DeleteRegKey HKCU "${MODEL_KEY}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${RefreshShellIcons}
SectionEnd
