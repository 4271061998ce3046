; Puts $INSTDIR on the user's PATH, and takes it off again.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

; Reads the PATH into $0, and into $1 without $INSTDIR. NSIS cuts long strings short, so
; this sets the error flag unless the whole PATH was read, with room for ROOM more characters.
!macro ReadPath ROOM
  ; Only the size, in bytes, of HKCU\Environment\Path, of any type and unexpanded.
  System::Call 'advapi32::RegGetValueW(p -2147483647, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i 0 r2) i .r3'
  IntOp $2 $2 / 2
  IntOp $2 $2 + ${ROOM}
  IntOp $2 $2 + 4
  ReadRegStr $0 HKCU "Environment" "Path"
  ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $1
  StrCpy $1 $1 -1 1
  ClearErrors
  ${If} $3 != 2 ; which means that there is none yet
    ${If} $3 != 0
    ${OrIf} $2 >= ${NSIS_MAX_STRLEN}
      SetErrors
    ${EndIf}
  ${EndIf}
!macroend

!macro WritePath VALUE
  ${If} "${VALUE}" == ""
    DeleteRegValue HKCU "Environment" "Path"
  ${Else}
    WriteRegExpandStr HKCU "Environment" "Path" "${VALUE}"
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AddToPath
  StrLen $4 "$INSTDIR"
  !insertmacro ReadPath $4
  ${If} ${Errors}
    DetailPrint "Your PATH is too long to edit here. For the command line, add $INSTDIR to it."
  ${ElseIf} $0 == ""
    !insertmacro WritePath "$INSTDIR"
  ${ElseIf} $0 == $1
    !insertmacro WritePath "$0;$INSTDIR"
  ${EndIf}
!macroend

!macro RemoveFromPath
  !insertmacro ReadPath 0
  ${If} ${Errors}
    DetailPrint "Your PATH is too long to edit here. If it has $INSTDIR, take that out."
  ${ElseIf} $0 != $1
    !insertmacro WritePath "$1"
  ${EndIf}
!macroend
